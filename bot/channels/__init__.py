"""The places that Kibitz posts to, one file each."""
