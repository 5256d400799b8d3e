import type { Product } from "../protocol";

export const products: { value: Product; label: string }[] = [
  { value: "sqlite", label: "SQLite" },
  { value: "postgres", label: "PostgreSQL" },
  { value: "mariadb", label: "MariaDB" },
  { value: "duckdb", label: "DuckDB" },
  { value: "spark", label: "Spark" },
];
