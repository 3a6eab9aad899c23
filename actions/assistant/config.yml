recipe: default.v1
assistant_id: kibitz
language: en

pipeline:
  - name: WhitespaceTokenizer
  - name: RegexFeaturizer
    case_sensitive: false
  - name: CountVectorsFeaturizer
    max_ngram: 2
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    min_ngram: 3
    max_ngram: 4
  - name: CRFEntityExtractor
  - name: LogisticRegressionClassifier
    max_iter: 300
  - name: FallbackClassifier
    threshold: 0.25
    ambiguity_threshold: 0

policies:
  # Once an action has answered, or has handed over to another, the assistant listens.
  - name: RulePolicy
    core_fallback_action_name: action_listen
