"""What to say: agendas, the reading of an article, and the xor between them."""
