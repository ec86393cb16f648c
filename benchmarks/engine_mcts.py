"""MCTS beside OpenSpiel's C++ MCTSBot: playouts a second, and outcomes given away in 100 ms."""

import time
from statistics import median

import pyspiel
from engine_positions import Solved, parser_for, sample

from fourseer.game.notation import parse_moves
from fourseer.game.position import Position
from fourseer.mcts.advisor import Advisor
from fourseer.mcts.settings import Settings

GAME = pyspiel.load_game("connect_four")


def open_spiel(seconds: float) -> pyspiel.MCTSBot:
    """With the c and the single random rollout of its own examples, and its solver on."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
    return pyspiel.MCTSBot(
        GAME, evaluator, 2.0, 10**9, 1000, True, 0, False, max_wall_clock_time=seconds
    )


def our_rate(threads: int) -> float:
    advice = Advisor(Settings("mcts", time=1, threads=threads)).advise(Position.start())
    return advice.playouts / advice.seconds


def their_rate() -> float:
    bot, start = open_spiel(1), time.perf_counter()
    root = bot.mcts_search(GAME.new_initial_state())
    return root.explore_count / (time.perf_counter() - start)


def speed(rounds: int) -> None:
    rates = [(their_rate(), our_rate(1), our_rate(2)) for _ in range(rounds)]
    theirs, one, two = map(median, zip(*rates, strict=True))
    print(f"Playouts a second from the empty board, median of {rounds} searches of 1 s")
    print(f"  OpenSpiel   {theirs:12,.0f}")
    print(f"  one thread  {one:12,.0f}  {one / theirs:.1f} times OpenSpiel")
    print(f"  two threads {two:12,.0f}  {two / one:.2f} times one", flush=True)


def strength(positions: list[Solved]) -> None:
    advisor, bot = Advisor(Settings("mcts", time=0.1, seed=0)), open_spiel(0.1)
    plain = Advisor(Settings("mcts", time=0.1, seed=0, prior=False))
    ours = unguided = theirs = 0
    for solved in positions:
        position, state = parse_moves(solved.moves), GAME.new_initial_state()
        for column in position.moves:
            state.apply_action(column)
        advisor.forget()
        ours += not solved.keeps_outcome(advisor.advise(position).column)
        plain.forget()
        unguided += not solved.keeps_outcome(plain.advise(position).column)
        theirs += not solved.keeps_outcome(bot.step(state))
    print(f"Outcomes given away at 100 ms, in {len(positions)} positions where the column matters")
    print(f"  Fourseer {ours}, without its prior {unguided}, OpenSpiel {theirs}")


if __name__ == "__main__":
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=5, help="searches for the speed")
    parser.add_argument("--sample", type=int, default=1000, help="positions for the strength")
    arguments = parser.parse_args()
    if arguments.rounds:
        speed(arguments.rounds)
    if arguments.sample:
        strength(sample([p for p in arguments.positions if p.column_matters], arguments.sample))
