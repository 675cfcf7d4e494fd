"""One fit by scikit-learn or LightGBM, on all cores. Prints its milliseconds and its accuracy on the test file."""
import json
import sys
import time

import pandas
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier

family, seed, *paths = sys.argv[1:]
train, test = map(pandas.read_csv, paths)
both = pandas.concat([train, test])
for name in both.select_dtypes(exclude="number"):
    both[name] = pandas.factorize(both[name], sort=True)[0]
x, y, cut = both.drop(columns="label").to_numpy("float32"), both["label"].to_numpy(), len(train)

model = (
    RandomForestClassifier(100, n_jobs=-1, random_state=int(seed))
    if family == "forest"
    # Without this penalty, which ours has too, it diverges on the rarest class.
    else LGBMClassifier(reg_lambda=1, n_jobs=-1, random_state=int(seed), verbose=-1)
)
start = time.perf_counter()
model.fit(x[:cut], y[:cut])
print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "accuracy": model.score(x[cut:], y[cut:])}))
