version: "3.1"

intents:
  - greet
  - goodbye
  - thank
  - affirm
  - deny
  - ask_help
  - ask_identity
  - ask_opinion
  - ask_news
  - share_article
  - ask_why
  - reword
  - shorten
  - find_restaurant
  - dont_care
  - ask_another
  - ask_options
  - ask_details
  - start_over
  - out_of_scope

entities:
  - food
  - area
  - price
  - kind
  - family_friendly
  - topic
  - venue

# Only the actions fill slots, so that values are spelt as the agenda and its venue file spell them.
slots:
  food:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  area:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  price:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  kind:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  family_friendly:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  topic:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  venue:
    type: text
    influence_conversation: false
    mappings:
      - type: custom
  memory:
    type: any
    influence_conversation: false
    mappings:
      - type: custom

forms:
  restaurant_form:
    required_slots:
      - food
      - area
      - price

actions:
  - validate_restaurant_form
  - action_offer_another
  - action_list_options
  - action_give_details
  - action_start_over
  - action_give_opinion
  - action_comment_on_shared
  - action_give_news
  - action_explain
  - action_reword
  - action_shorten
  - action_identify
  - action_greet
  - action_help
  - action_acknowledge
  - action_say_goodbye
  - action_decline

session_config:
  session_expiration_time: 1440  # minutes, as in the embedded chat
  carry_over_slots_to_new_session: false
