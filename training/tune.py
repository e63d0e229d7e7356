"""Tunes a Hugging Face model on Lineament's pairs, and writes a GGUF file. See docs/training.md."""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

VALIDATION_SHARE = 0.08
BATCH = 4


def parse_arguments() -> argparse.Namespace:
    out = Path(__file__).parent / "out"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True, help="a chat model: its name on Hugging Face, or a folder")
    parser.add_argument("--llama-cpp", required=True, type=Path, help="llama.cpp's source, for its converter")
    parser.add_argument("--pairs", type=Path, default=out / "pairs.jsonl")
    parser.add_argument("--out", type=Path, default=out / "tuned", help="a folder for the results")
    parser.add_argument("--epochs", type=float, default=3)
    parser.add_argument("--learning-rate", type=float, default=2e-4)
    parser.add_argument("--rank", type=int, default=32, help="of the LoRA adapter")
    options = parser.parse_args()
    options.converter = options.llama_cpp / "convert_hf_to_gguf.py"
    # Before hours of training, and not after.
    for needed in (options.converter, options.pairs):
        if not needed.is_file():
            parser.error(f"There is no file {needed}.")
    for name in ("epochs", "learning_rate", "rank"):
        if not getattr(options, name) > 0:
            parser.error(f"--{name.replace('_', '-')} must be above 0.")
    if options.out.is_file():
        parser.error(f"{options.out} is a file, and --out takes a folder.")
    if (options.out / "model.gguf").exists():
        parser.error(f"{options.out} holds a tuned model already. Remove it, or give another --out.")
    return options


def split_pairs(file: Path) -> tuple[list[dict], list[dict]]:
    """By scenario, since a write-up would give away the triage of the same finding."""
    try:
        pairs = [json.loads(line) for line in file.read_text("utf-8-sig").split("\n") if line.strip()]
        rows = [(pair["scenario"], {key: pair[key] for key in ("prompt", "completion")}) for pair in pairs]
    except (ValueError, KeyError, TypeError) as error:
        sys.exit(f"{file} does not hold pairs in UTF-8, one a line ({error}). `npm run teach` writes them.")
    scenarios = sorted({scenario for scenario, _ in rows})
    if len(scenarios) < 2:
        sys.exit(f"{file} needs pairs from two scenarios at least: one to train on, and one to validate.")
    kept_back = random.Random(0).sample(scenarios, max(1, round(len(scenarios) * VALIDATION_SHARE)))
    return (
        [row for scenario, row in rows if scenario not in kept_back],
        [row for scenario, row in rows if scenario in kept_back],
    )


def train(options: argparse.Namespace, training: list[dict], validation: list[dict]) -> Path:
    """Returns the folder of the adapter that had the lowest validation loss."""
    # They take seconds to import, which a wrong argument should not wait for.
    import torch
    from datasets import Dataset
    from peft import LoraConfig
    from transformers import AutoModelForCausalLM, BitsAndBytesConfig, set_seed
    from trl import SFTConfig, SFTTrainer

    set_seed(0)
    has_gpu = torch.cuda.is_available()
    # Without instructions for it, bfloat16 is emulated, and slower than float32.
    has_bf16 = (
        torch.cuda.is_bf16_supported(including_emulation=False)
        if has_gpu
        else torch.cpu._is_avx512_bf16_supported()
    )
    dtype = torch.bfloat16 if has_bf16 else torch.float32
    four_bit = {"load_in_4bit": True, "bnb_4bit_quant_type": "nf4", "bnb_4bit_compute_dtype": dtype}
    loading = (
        {"quantization_config": BitsAndBytesConfig(**four_bit), "device_map": "auto"}
        if has_gpu
        # On a CPU, and with prompts this short, it takes a quarter off each step.
        else {"attn_implementation": "eager"}
    )
    try:
        model = AutoModelForCausalLM.from_pretrained(options.model, dtype=dtype, **loading)
    except (OSError, ValueError) as error:
        sys.exit(f"The model {options.model} could not be loaded. {error}")

    trainer = SFTTrainer(
        model=model,
        train_dataset=Dataset.from_list(training),
        eval_dataset=Dataset.from_list(validation),
        peft_config=LoraConfig(
            r=options.rank, lora_alpha=2 * options.rank, target_modules="all-linear", task_type="CAUSAL_LM"
        ),
        args=SFTConfig(
            output_dir=options.out / "checkpoints",
            completion_only_loss=True,
            # A reply that was cut short would teach the model not to finish.
            max_length=None,
            num_train_epochs=options.epochs,
            learning_rate=options.learning_rate,
            lr_scheduler_type="cosine",
            warmup_steps=0.05,
            per_device_train_batch_size=1,
            per_device_eval_batch_size=1,
            gradient_accumulation_steps=BATCH,
            gradient_checkpointing=has_gpu,
            bf16=has_bf16,
            use_cpu=not has_gpu,
            eval_strategy="epoch",
            save_strategy="epoch",
            save_only_model=True,
            save_total_limit=1,
            load_best_model_at_end=True,
            metric_for_best_model="eval_loss",
            report_to="none",
        ),
    )
    trainer.train()
    adapter = options.out / "adapter"
    trainer.save_model(adapter)
    print(f"The best validation loss is {trainer.state.best_metric:.3f}.")
    return adapter


def write_gguf(options: argparse.Namespace, adapter: Path) -> Path:
    """Merges into the original weights, since merging into 4-bit ones would round the adapter away."""
    from peft import PeftModel
    from transformers import AutoModelForCausalLM, AutoTokenizer

    gguf = options.out / "model.gguf"
    base = AutoModelForCausalLM.from_pretrained(options.model, dtype="auto")
    with tempfile.TemporaryDirectory(dir=options.out) as merged:
        PeftModel.from_pretrained(base, adapter).merge_and_unload().save_pretrained(merged)
        AutoTokenizer.from_pretrained(adapter).save_pretrained(merged)
        command = [sys.executable, options.converter, merged, "--outtype", "q8_0", "--outfile", gguf]
        converted = subprocess.run(command, capture_output=True, text=True, check=False)
    if converted.returncode != 0:
        sys.exit(f"{converted.stderr[-2000:]}\nllama.cpp could not convert it. The adapter is kept in {adapter}.")
    (options.out / "Modelfile").write_text(f"FROM ./{gguf.name}\n")
    return gguf


def main() -> None:
    options = parse_arguments()
    adapter = train(options, *split_pairs(options.pairs))
    print(f"Wrote {write_gguf(options, adapter)}.")


if __name__ == "__main__":
    main()
