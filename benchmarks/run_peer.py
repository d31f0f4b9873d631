"""Run one peer on one table, in the peer's own environment: PEER TRAIN TEST TARGET TASK FOLDER.

Predictions for the test file go to FOLDER/predicted.csv, with a column per class in sorted order.
"""

import os
import sys

import pandas as pd


def mljar(train, test, target, task, folder):
    from supervised import AutoML

    name = task if task == "regression" else f"{task}_classification"
    model = AutoML(mode="Explain", ml_task=name, results_path=f"{folder}/mljar")
    model.fit(train.drop(columns=target), train[target])
    model.report()
    return model.predict(test) if task == "regression" else model.predict_proba(test)


def autogluon(train, test, target, task, folder):
    from autogluon.tabular import TabularPredictor

    metric = {"binary": "roc_auc", "multiclass": "log_loss", "regression": "root_mean_squared_error"}[task]
    model = TabularPredictor(target, problem_type=task, eval_metric=metric, path=f"{folder}/autogluon")
    model.fit(train, time_limit=120, num_bag_folds=5, ag_args_ensemble={"fold_fitting_strategy": "sequential_local"})
    return model.predict(test) if task == "regression" else model.predict_proba(test).sort_index(axis=1)


def profiling(train, test, target, task, folder):
    os.environ["YDATA_PROFILING_NO_ANALYTICS"] = "1"
    from ydata_profiling import ProfileReport

    ProfileReport(train).to_file(f"{folder}/profile.html")
    return []


if __name__ == "__main__":
    peer, train_file, test_file, target_name, task_name, out = sys.argv[1:]
    rows = pd.read_csv(test_file).drop(columns=target_name)
    predicted = globals()[peer](pd.read_csv(train_file), rows, target_name, task_name, out)
    pd.DataFrame(predicted).to_csv(f"{out}/predicted.csv", index=False)
