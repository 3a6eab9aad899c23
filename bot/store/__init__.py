"""What Kibitz remembers between runs."""
