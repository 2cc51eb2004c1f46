# What a team would add to dlt_orders.py: a mart, and the tests of its key.
name: peer
profile: peer
flags:
  send_anonymous_usage_stats: false
