description: Answers are supported by their context

# `echo` returns the prompt, so this runs with no API key. Put your own prompt and provider here.
prompts: ["{{answer}}"]
providers: [echo]

defaultTest:
  vars:
    context: Items may be returned within 14 days. Gift cards cannot be refunded.
  assert:
    - type: python
      value: file://supported.py

tests:
  - description: passes
    vars: { question: "Can I return an item?", answer: "Yes, 14 days." }
  - description: fails, to show the evidence
    vars: { question: "Can I return an item?", answer: "Yes, 30 days." }
