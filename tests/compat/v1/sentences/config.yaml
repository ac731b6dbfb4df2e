version: 1
model:
  provider: openai-compatible
  name: m
  base_url: "{{model}}/v1"
  api_key_env: KEY
  vision: true
budgets:
  tokens: 100000
  steps: 8
  seconds: 90
