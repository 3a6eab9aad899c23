# The embedded router reads these too: an intent leads to the first action of its rule.
version: "3.1"

rules:
  - rule: search for a restaurant
    steps:
      - or:
          - intent: find_restaurant
          - intent: dont_care
      - action: restaurant_form
      - active_loop: restaurant_form

  - rule: offer the next match
    steps:
      - intent: ask_another
      - action: action_offer_another

  - rule: list what there is
    steps:
      - intent: ask_options
      - action: action_list_options

  - rule: describe a venue or give its details
    steps:
      - intent: ask_details
      - action: action_give_details

  - rule: forget the search
    steps:
      - intent: start_over
      - action: action_start_over

  - rule: give the agenda's stance
    steps:
      - intent: ask_opinion
      - action: action_give_opinion

  - rule: comment on a pasted article or link
    steps:
      - intent: share_article
      - action: action_comment_on_shared

  - rule: give the latest story
    steps:
      - intent: ask_news
      - action: action_give_news

  - rule: give a reason
    steps:
      - intent: ask_why
      - action: action_explain

  - rule: say it differently
    steps:
      - intent: reword
      - action: action_reword

  - rule: say it in fewer words
    steps:
      - intent: shorten
      - action: action_shorten

  - rule: say that this is a bot, and whose
    steps:
      - intent: ask_identity
      - action: action_identify

  - rule: greet
    steps:
      - intent: greet
      - action: action_greet

  - rule: help
    steps:
      - intent: ask_help
      - action: action_help

  - rule: answer thanks, a yes or a no
    steps:
      - or:
          - intent: thank
          - intent: affirm
          - intent: deny
      - action: action_acknowledge

  - rule: say goodbye
    steps:
      - intent: goodbye
      - action: action_say_goodbye

  - rule: decline the rest
    steps:
      - or:
          - intent: out_of_scope
          - intent: nlu_fallback
      - action: action_decline
