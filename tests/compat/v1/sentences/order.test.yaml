target: { url: "{{origin}}/login" }
steps:
  - Sign in as ada with the password ${PASSWORD}
  - navigate: /order
  - Order a large lamp with the PIN ${PIN}
  - text_visible: Total NaN
