"""The runs of each study: TriSCA and its two controls, Swap-DPO and its two baselines, and SmolVLM."""

import math
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from studies import Runner, Study

SEEDS = {"clock": (0, 1, 2), "gauge": (0,)}
TRISCA_STAGES = ("stage1", "stage2", "stage3")
REJECTED = ("random", "swap", "mined")
_CONTROL_RATES = {"clock": (7.5e-4, 1.5e-3, 3e-3, 6e-3), "gauge": (7.5e-4, 1.5e-3)}
# Wild pictures take longer to learn than the clean ones that the recipe's own SFT is set for.
_SFT_ON_WILD_PICTURES = {"epochs": 4, "rate": 7.5e-4}


def together(tasks: Iterable[Callable[[], object]]) -> None:
    """Do all of these at once. The `Runner` limits how many commands run."""
    with ThreadPoolExecutor(max_workers=64) as pool:
        for future in [pool.submit(task) for task in tasks]:
            future.result()


def control_steps(study: Study) -> dict[str, int]:
    """Return the steps in which SFT sees as many pictures as TriSCA does, and those in which it has as many answers."""
    settings = study.settings
    pictures_an_epoch = int(settings.render["count"])

    def samples(stage: str, an_epoch: float) -> float:
        block = getattr(settings, stage)
        return block.steps * block.batch if block.steps else block.epochs * an_epoch

    triplets = samples("stage1", pictures_an_epoch / 3)
    later = samples("stage2", pictures_an_epoch) + samples("stage3", pictures_an_epoch)
    answered = 3 if settings.stage1.answers == "all" else 1
    totals = {"pictures": 3 * triplets + later, "answers": answered * triplets + later}
    return {name: math.ceil(total / settings.sft.batch) for name, total in totals.items()}


def control_name(steps: int, rate: float, seed: int) -> str:
    return f"sft-{steps}-{rate:g}-{seed}"


def tuned_rate(study: Study, steps: int) -> float:
    """Return the rate at which the first seed's control did best on the validation set."""

    def best_score(rate: float) -> float:
        scores: dict[str, float] = study.stages(control_name(steps, rate, 0))["sft"]["validation"]
        return max(scores.values())

    return max(_CONTROL_RATES[study.instrument], key=best_score)


def train_control(study: Study, steps: int, rate: float, seed: int) -> None:
    """Fine-tune all weights on the rows' own questions, as TriSCA does."""
    keys = {"seed": seed, "sft": {"steps": steps, "rate": rate}, "prompts": {"rotating": [], "short": None}}
    study.train(control_name(steps, rate, seed), "sft", f"base-{seed}/base", **keys)


def run_trisca_study(study: Study, photographs: Path | None) -> None:
    """Train TriSCA and its controls from each seed's warmed-up model, and score every stage."""
    seeds = SEEDS[study.instrument]
    further_data = [study.data("triplets"), *([photographs] if photographs else [])]

    def trisca(seed: int) -> None:
        study.train(f"trisca-{seed}", "trisca", f"base-{seed}/base", seed=seed)
        models = [f"trisca-{seed}/{stage}" for stage in TRISCA_STAGES]
        together(partial(study.score, model, data) for model in models for data in further_data)

    def control(steps: int, seed: int) -> None:
        rate = tuned_rate(study, steps)
        train_control(study, steps, rate, seed)
        together(partial(study.score, f"{control_name(steps, rate, seed)}/sft", data) for data in further_data)

    def controls(steps: int) -> None:
        together(partial(train_control, study, steps, rate, 0) for rate in _CONTROL_RATES[study.instrument])
        together(partial(control, steps, seed) for seed in seeds)

    together(partial(study.warm_up, seed) for seed in seeds)
    of_controls = (partial(controls, steps) for steps in set(control_steps(study).values()))
    together([*(partial(trisca, seed) for seed in seeds), *of_controls])


def run_swap_study(study: Study) -> None:
    """Train one SFT model, and from it DPO with each kind of rejected answer."""
    study.train("sft", "sft", None, sft=_SFT_ON_WILD_PICTURES)
    together(
        partial(study.train, f"dpo-{rejected}", "swap-dpo", "sft/sft", "--stages=2,3", mining__rejected=rejected)
        for rejected in REJECTED
    )


def run_smolvlm(folder: Path, runner: Runner, photographs: Path | None) -> None:
    """Train SmolVLM from its recipe for CPUs, and score it on photographs before and after."""
    run = folder / "run"
    runner.run(run, folder / "logs/train.txt", "train", "sft", "--recipe=smolvlm_256m_cpu")
    if not photographs:
        return
    untrained = (
        "--model=HuggingFaceTB/SmolVLM-256M-Instruct",
        "--processor=do_image_splitting=false",
        "--max-tokens=24",
    )
    for stage, model in (("start", untrained), ("sft", (f"--model={run}",))):
        name = f"{stage}-on-{photographs.name}"
        runner.run(run / "eval" / name, folder / f"logs/{name}.txt", "eval", f"--data={photographs}", *model)
