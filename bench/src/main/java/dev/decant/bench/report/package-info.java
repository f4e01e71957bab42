/** Shows a plan as one HTML file that needs no network. */
package dev.decant.bench.report;
