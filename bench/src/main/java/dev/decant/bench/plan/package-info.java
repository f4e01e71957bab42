/** Fits a small model to benchmark results, and sizes a cluster with it. No Spark. */
package dev.decant.bench.plan;
