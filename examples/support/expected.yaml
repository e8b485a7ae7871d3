# What is right in two conversations, for: openagent test --expect=expected.yaml
- question: Ask the shipping expert where parcel PX1846 is.
  expected: [parcel, Lyon]
  writes: []
- turns:
    - question: Look up order B642 and tell me what I paid.
    - question: Refund it in full, please.
  writes:
    - name: refund_order
      arguments: {order_id: B642, amount: 61.4}
  check: checks.py:confirms_the_amount
