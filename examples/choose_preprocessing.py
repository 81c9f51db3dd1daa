"""Let `compare` choose the preprocessing, apply it with `Dataset.map`, and train a classifier."""

import argparse

from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
)

import normeval_hf


def preprocess(batch, normalizer):
    return {"text": normalizer.transform(batch["text"])}


def accuracy(evaluation):
    return {"accuracy": float((evaluation.predictions.argmax(1) == evaluation.label_ids).mean())}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", default="sample")
    parser.add_argument("--data-dir")
    parser.add_argument("--model", default="distilbert/distilbert-base-uncased")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--num-proc", type=int, default=2)
    parser.add_argument("--output", default="classifier")
    arguments = parser.parse_args()

    corpus = normeval_hf.load_corpus(arguments.corpus, "en", arguments.data_dir)
    splits = corpus.train_test_split(0.2, seed=0)
    # Choose on the training rows only. This asks fast TF-IDF classifiers; to ask the transformer
    # itself, add classifiers=[f"hf:{arguments.model}"].
    report = normeval_hf.compare(
        splits["train"], ["snowball", "snowball+repair", "simplemma"], metrics=["cr", "anld", "mpd"]
    )
    print(report)

    choice = report.recommendation["normalizer"]  # None: no change
    chosen = {"normalizer": report.normalizer(choice)}
    splits = splits.map(preprocess, batched=True, num_proc=arguments.num_proc, fn_kwargs=chosen)
    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    splits = splits.map(lambda batch: tokenizer(batch["text"], truncation=True), batched=True)
    classes = corpus.features["label"].num_classes
    trainer = Trainer(
        AutoModelForSequenceClassification.from_pretrained(arguments.model, num_labels=classes),
        TrainingArguments(
            arguments.output,
            num_train_epochs=arguments.epochs,
            save_strategy="no",
            report_to="none",
        ),
        train_dataset=splits["train"],
        eval_dataset=splits["test"],
        processing_class=tokenizer,
        compute_metrics=accuracy,
    )
    trainer.train()
    print(f"Test accuracy with {choice}: {trainer.evaluate()['eval_accuracy']:.3f}")


if __name__ == "__main__":
    main()
