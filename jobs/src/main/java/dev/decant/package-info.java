/** What every job shares: its errors, its limits and its progress. */
package dev.decant;
