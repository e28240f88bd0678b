"""Times ducksearch on corpus.parquet. It runs as a script, because ducksearch needs an older DuckDB."""

import json
import sys
import time


def main() -> None:
    import pyarrow.parquet as pq
    from ducksearch import search, upload

    job = json.load(sys.stdin)
    options = {"database": "ducksearch.duckdb", "config": {"threads": 1}, "n_jobs": 1, "tqdm_bar": False}
    documents = pq.read_table("corpus.parquet").to_pylist()
    start = time.process_time()
    upload.documents(key="id", fields="text", documents=documents, **job["settings"], **options)
    build_cpu = time.process_time() - start
    clocks, found = [], []
    for query in job["queries"]:
        wall, cpu = time.perf_counter(), time.process_time()
        rows = search.documents(queries=query, top_k=10, **options)
        clocks.append((time.perf_counter() - wall, time.process_time() - cpu))
        found.append([int(row["id"]) for row in rows])
    print("\n" + json.dumps({"build_cpu": build_cpu, "clocks": clocks, "found": found}))


if __name__ == "__main__":
    main()
