"""Keeps tests and benchmarks from finding a real model, cluster or store in the developer's environment."""

import os
import re

_SETTING = re.compile(r"REDRAFT_(?!TEMPORAL_PROGRAM)|OPENAI_|TEMPORAL_|ENABLE_|MAX_CRITIC_|CRITIC_MODE")


def forget_settings():
    for name in [name for name in os.environ if _SETTING.match(name)]:
        del os.environ[name]
