"""Train a small seq2seq lemmatizer, logging CR, ANLD and IRS beside its accuracy.

Accuracy picks the best model. The other three make bad targets: copying the input wins ANLD and
IRS, and collapsing it wins CR.
"""

import argparse

from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    DataCollatorForSeq2Seq,
    Seq2SeqTrainer,
    Seq2SeqTrainingArguments,
)

import normeval_hf

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="google-t5/t5-small")
parser.add_argument("--encoder", help="for IRS; the default is DistilBERT")
parser.add_argument("--rows", type=int, default=400)
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--output", default="lemmatizer")
arguments = parser.parse_args()

tokenizer = AutoTokenizer.from_pretrained(arguments.model)
model = AutoModelForSeq2SeqLM.from_pretrained(arguments.model)


def encode(batch):
    # simplemma stands in for gold lemmas; load_corpus("ud_english_ewt") has real ones.
    lemmas = normeval_hf.normalize(batch["text"], "simplemma", language="en")
    return tokenizer(batch["text"], text_target=lemmas)


corpus = normeval_hf.load_corpus("sample", "en").select(range(arguments.rows))
splits = corpus.map(encode, batched=True, remove_columns=corpus.column_names)
splits = splits.train_test_split(0.2, seed=0)
scores = normeval_hf.trainer_metrics(
    tokenizer, ["cr", "anld", "irs", "paice"], language="en", encoder=arguments.encoder
)


def compute_metrics(evaluation):
    result = scores(evaluation)  # paice takes the targets as its gold lemmas
    return {
        "accuracy": result["paice_accuracy"],
        "cr": result["cr"],
        "anld": result["anld"],
        "irs": result["irs"],
    }


trainer = Seq2SeqTrainer(
    model,
    Seq2SeqTrainingArguments(
        arguments.output,
        num_train_epochs=arguments.epochs,
        learning_rate=1e-3,
        eval_strategy="epoch",
        save_strategy="epoch",
        save_total_limit=1,
        load_best_model_at_end=True,
        metric_for_best_model="accuracy",
        predict_with_generate=True,
        generation_max_length=40,
        include_for_metrics=["inputs"],
        report_to="none",
    ),
    data_collator=DataCollatorForSeq2Seq(tokenizer, model),
    train_dataset=splits["train"],
    eval_dataset=splits["test"],
    processing_class=tokenizer,
    compute_metrics=compute_metrics,
)
trainer.train()
trainer.save_model()
print(f"Best accuracy: {trainer.state.best_metric:.3f}")
