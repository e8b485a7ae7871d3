# Before GRPO. Untrained, this model makes no valid call, so no reward would differ. After this warm
# start it is about as good as the paper's base model.
grpo:
  warm_start: 90
eval:
  shifts: clean
