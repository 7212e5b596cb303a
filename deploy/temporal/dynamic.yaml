# The default throttle costs each step about 80 ms.
history.transferProcessorMaxPollRPS:
  - value: 2000
