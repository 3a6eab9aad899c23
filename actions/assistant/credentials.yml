# The REST channel, which `kibitz chat --rasa` talks to.
rest:
