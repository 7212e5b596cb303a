"""What tokens cost: the provider's own `price`, or else the list that genai-prices ships with."""

import math
from contextlib import suppress
from decimal import Decimal

from redraft.llm.provider import Provider
from redraft.store.ledger import NANODOLLARS, Charge


def has_price(provider: Provider) -> bool:
    """The first use imports the price list, which is slow: call it off the event loop."""
    return cost_usd(provider, 1, 1) is not None


def cost_usd(
    provider: Provider, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0
) -> Decimal | None:
    """`cached_tokens` is the part of the prompt that the server had seen before."""
    if price := provider.price:
        return (prompt_tokens * price.input + completion_tokens * price.output) / 1_000_000
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=prompt_tokens,
        output_tokens=completion_tokens,
        cache_read_tokens=min(cached_tokens, prompt_tokens),
    )
    with suppress(LookupError):
        return calc_price(usage, provider.model, provider_api_url=provider.base_url).total_price
    # An unknown address may be a proxy for the model's maker.
    with suppress(LookupError):
        return calc_price(usage, provider.model).total_price
    return None


def charge(provider: Provider, prompt_tokens: int, completion_tokens: int, cached_tokens: int = 0) -> Charge:
    cost = cost_usd(provider, prompt_tokens, completion_tokens, cached_tokens)
    return Charge(prompt_tokens, completion_tokens, None if cost is None else math.ceil(cost * NANODOLLARS))
