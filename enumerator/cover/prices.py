"""Every price, and every threshold by which the planner chooses.

Prices are in standard seconds: CPU seconds on one core of a 2.6 GHz Xeon. Plans, and whatever is stored, go
by these alone. `pace.machine_factor` converts only the times that a user is shown, and an estimate's effort.
"""

import math

from enumerator.cover.steps import Budget, Step, Steps

_NANOSECONDS = {
    Step.CALL: 40_000,
    Step.MOVE: 8,
    Step.MOVE_WORD: 1.5,
    Step.LINK_UPDATE: 6,
    Step.SCAN_CELL: 1500,
    Step.EXPLORED_EDGE: 120,
    Step.TRIMMED_EDGE: 30,
    Step.SUBSETS_EDGE: 5,
    Step.FOLDED_EDGE: 150,
    Step.DIRECT_READ: 3.3,
    Step.HASHED_READ: 6,
    Step.SLICED_READ: 4.5,
    Step.TRANSFER_STATE: 10,
    Step.TRANSFER_MOVE: 4,
    Step.GUIDED_STATE: 1500,
    Step.GUIDED_NODE: 2.5,
    Step.RANDOM_EDGE: 100,
    Step.STATISTICS_EDGE: 0.5,
    Step.ENDING: 1.5,
    Step.TALLIED_TILING: 400,
    Step.LISTED_PIECE: 10,
    Step.STORED_PIECE: 20,
}
PRICES: Steps = {step: _NANOSECONDS[step] * 1e-9 for step in Step}

# Planning. A method may spend this share of the best price so far on being set up, which may be in vain.
SETUP_SHARE = 0.3
# The cheapest offers are priced again from a trial, which takes this share of their price, within limits.
TRIAL_SHARE, MIN_TRIAL_SECONDS, USUAL_TRIAL_SECONDS = 0.1, 0.002, 0.5
LONG_TRIAL_SHARE, MAX_TRIAL_SECONDS = 0.02, 40.0
# The very cheapest may also do this many times its price in work that its count then keeps.
REUSED_SHARE = 2.5
# A trial tends to find a way that is this many times as quick.
TRIAL_GAIN = 1.5
# If it shows the best to be this many times dearer than it seemed, the other methods are asked again.
SURPRISE = 2.0
# Past this price, planning is kept short: it will not make the job one that anyone would run.
HOPELESS_SECONDS = 1e7
# Where even a graph is unlikely to help, only a small one is tried.
FOR_EVER_SECONDS, FOR_EVER_SETUP_SECONDS = 1e13, 1.2

# Counting. Short shards keep the last workers from waiting, and lose little to a crash; each costs a commit.
SHORT_SHARD_SECONDS, LONG_SHARD_SECONDS = 0.5, 60.0
# A count says so once it has taken this many times its price, and at least this long.
OVERRUN, MIN_OVERRUN_SECONDS = 10, 5.0

# Estimating. Planning may take this long, and a share of the effort or of a count that is allowed instead.
FREE_PLANNING_SECONDS, PLANNING_SHARE = 1.0, 0.6
# Planning past this long is spent on a graph that outgrows the caches, and takes so many times its price.
CACHED_PLANNING_SECONDS, UNCACHED_STEP_COST = 2.5, 2.5
# The search's share of the effort, where it is sampled only to price a listing; and the least that it gets
# after a method's own draws were given up.
LISTING_SHARE, FALLBACK_SHARE = 0.1, 0.3
# A step of a large sample of a search costs this many times its price, since its nodes outgrow the cache.
SAMPLED_STEP_COST = 1.4
# Work can outrun its price. So to keep to a user's effort, a standard second is taken to last this long, or
# this many times the machine's factor if that is more.
MIN_SLOWNESS, SLOWNESS_PER_FACTOR = 1.6, 1.25
# Guided samples, where they are needed, take this long and a share of the effort, left by blind ones.
FREE_GUIDED_SECONDS, GUIDED_SHARE = 0.5, 0.25

# Whether there is a tiling. A search settles that if it is this cheap, and is not begun if it is this dear.
CHEAP_SEARCH_SECONDS, ENDLESS_SEARCH_SECONDS = 1.0, 1e6
# Counting up to a limit. A batch of a listing takes about this long, and beams are tried for a dearer count.
BATCH_SECONDS, BEAM_WORTH_SECONDS = 0.04, 5.0
# Where samples promise enough tilings, a listing may take this many times what they suggest, up to a cap.
LISTING_SLACK, MAX_LISTING_SECONDS = 4, 600.0
# Where they promise too few, it gets a trial's share of the count's price, up to this.
MAX_UNPROMISING_SECONDS = 10.0

# Samples, statistics and counts by set. Nothing cleverer is tried than a listing this short.
QUICK_LISTING_SECONDS = 0.5
# Random paths are given up if each tiling takes this long. Counts then steer: a first sample takes so many.
MAX_SECONDS_PER_SAMPLE, COUNTS_PER_SAMPLE = 5.0, 5
# Samples or statistics that are priced at more are begun only under a longer time limit.
MAX_ANALYSIS_SECONDS = 3600.0


def seconds_of(steps: Steps) -> float:
    return sum(PRICES[step] * count for step, count in steps.items())


def budget_of(seconds: float) -> Budget:
    return Budget(PRICES, seconds, seconds)


def setup_seconds(to_beat: float) -> float:
    """What may go on setting up a method, where another is priced at `to_beat`."""
    return FOR_EVER_SETUP_SECONDS if FOR_EVER_SECONDS < to_beat < math.inf else SETUP_SHARE * to_beat


def trial_seconds(price: float) -> float:
    longest = min(MAX_TRIAL_SECONDS, LONG_TRIAL_SHARE * price) if price < HOPELESS_SECONDS else 0
    return max(MIN_TRIAL_SECONDS, min(TRIAL_SHARE * price, USUAL_TRIAL_SECONDS), longest)
