"""Choose the preprocessing for a transformer by testing that transformer, and then train it."""

import argparse

from transformers import (
    AutoModelForSequenceClassification,
    AutoTokenizer,
    Trainer,
    TrainingArguments,
)

import normeval_hf

BATCH_SIZE = 16
LEARNING_RATE = 5e-5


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
    parser.add_argument("--folds", type=int, default=5)
    parser.add_argument("--num-proc", type=int, default=2)
    parser.add_argument("--output", default="classifier")
    arguments = parser.parse_args()

    corpus = normeval_hf.load_corpus(arguments.corpus, "en", arguments.data_dir)
    splits = corpus.train_test_split(0.2, seed=0)
    # Advice holds only for the model that was tested: a stemmer that helps TF-IDF can harm a
    # transformer. So each fold fine-tunes this model as below, and sees only training rows.
    report = normeval_hf.compare(
        splits["train"],
        ["snowball", "simplemma"],
        metrics=["cr", "anld", "mpd"],
        classifiers=[f"hf:{arguments.model}"],
        epochs=arguments.epochs,
        batch_size=BATCH_SIZE,
        learning_rate=LEARNING_RATE,
        folds=arguments.folds,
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
            per_device_train_batch_size=BATCH_SIZE,
            learning_rate=LEARNING_RATE,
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
