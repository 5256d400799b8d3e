"""The real engines, each behind its own client, with a table `v` whose collation is not Tenon's."""

import os
import re
import sqlite3
import subprocess

COLUMNS = ("id bigint primary key, i bigint, j bigint, n integer, m integer, d decimal(9, 2), e decimal(15, 4), f {float}, "
           "g {float}, s {text}, t {text}, w {text}, b boolean, day date, moment {datetime}")


def client(command, script):
    done = subprocess.run(command, input=script, capture_output=True, text=True, errors="replace")
    return [re.split(r"[\t|]", line) for line in done.stdout.splitlines()], done.stderr


def values(rows, text):
    def spell(name, value):
        if value is None:
            return "NULL"
        if name in ("s", "t", "w"):
            return text(value.encode().hex())
        return f"'{value}'" if name in ("day", "moment") else f"{value:.17e}" if isinstance(value, float) else str(value)

    return ", ".join("(" + ", ".join(spell(*cell) for cell in row.items()) + ")" for row in rows)


def table(rows, from_hex, **types):
    return f"CREATE TABLE v ({COLUMNS.format(**types)}); INSERT INTO v VALUES {values(rows, from_hex)};\n"


class Sqlite:
    title, connection = "SQLite", 'sqlite("v.db")'

    def load(self, rows):
        self.database = sqlite3.connect("v.db")
        self.database.execute(f"CREATE TABLE v ({COLUMNS.format(float='real', text='text COLLATE NOCASE', datetime='datetime')})")
        self.database.executemany(f"INSERT INTO v VALUES ({', '.join('?' * len(rows[0]))})", [list(row.values()) for row in rows])
        self.database.commit()

    def run(self, statements):
        rows, errors = [], ""
        for statement in statements:
            try:
                rows += [["NULL" if cell is None else str(cell) for cell in row] for row in self.database.execute(statement)]
            except sqlite3.Error as error:
                errors += f"{error}\n"
        return rows, errors


class Postgres:
    title, connection = "PostgreSQL", 'postgres(env("PG_URL"))'

    def load(self, rows):
        self.run([table(rows, "convert_from('\\x{}', 'UTF8')".format, float="float8", text='text COLLATE "en-x-icu"', datetime="timestamp")])

    def run(self, statements):
        return client(["psql", os.environ["PG_URL"], "-XAtq", "-P", "null=NULL"], "SET timezone = 'Asia/Tokyo'; SET jit = off;\n" + "".join(statements))


class Mariadb:
    title, connection = "MariaDB", 'mariadb(env("MARIA_URL"))'

    def load(self, rows):
        self.run([table(rows, "x'{}'".format, float="double", text="varchar(40) COLLATE utf8mb4_general_ci", datetime="datetime(6)")])

    def run(self, statements):
        port = re.search(r":(\d+)/", os.environ["MARIA_URL"])[1]
        command = ["mariadb", "--no-defaults", "--default-character-set=utf8mb4", "-h127.0.0.1", f"-P{port}", "-uroot", "-NBf", "test"]
        return client([*command, "--skip-print-query-on-error"], "".join(statements))


class Duckdb:
    title, connection = "DuckDB", 'spark("main")'

    def load(self, rows):
        self.setup = table(rows, "decode(unhex('{}'))".format, float="double", text="text", datetime="timestamp")

    def run(self, statements):
        return client(["duckdb", "-list", "-noheader", "-nullvalue", "NULL"], ".bail off\nSET threads = 1;\n" + self.setup + "".join(statements))


class Spark:
    title, connection = "Spark", 'spark("global_temp")'

    def load(self, rows):
        types = COLUMNS.format(float="double", text="string", datetime="timestamp_ntz").replace(" primary key", "")
        columns = [column.split(" ", 1) for column in re.split(r", (?=[a-z])", types)]
        casts = ", ".join(f"CAST(col{place + 1} AS {kind}) AS {name}" for place, (name, kind) in enumerate(columns))
        self.setup = f"CREATE GLOBAL TEMPORARY VIEW v AS SELECT {casts} FROM VALUES " + values(rows, "CAST(X'{}' AS STRING)".format) + ";\n"

    def run(self, statements):
        with open("all.sql", "w", encoding="utf-8") as script:
            script.write(self.setup + "".join(statements))
        settings = ["catalogImplementation=in-memory", "shuffle.partitions=1", "codegen.wholeStage=false", "codegen.factoryMode=NO_CODEGEN",
                    "adaptive.enabled=false", "legacy.storeAnalyzedPlanForView=true"]
        options = [word for setting in settings for word in ("--conf", f"spark.sql.{setting}")]
        return client(["spark-sql", "-S", "--master", "local[1]", "--conf", "spark.ui.enabled=false", *options, "--hiveconf",
                       "hive.cli.errors.ignore=true", "--driver-java-options", "-XX:TieredStopAtLevel=1", "-f", "all.sql"], "")


ENGINES = {"sqlite": Sqlite, "postgres": Postgres, "mariadb": Mariadb, "duckdb": Duckdb, "spark": Spark}
