action_endpoint:
  url: http://127.0.0.1:5055/webhook

# For responses of your own that use Kibitz's generators, run `kibitz rasa nlg` and add:
# nlg:
#   url: http://127.0.0.1:5056/nlg
