/** Keeps a transaction inside the hold that protects its rows. */
@NullMarked
package dev.baton.spring.internal.transaction;

import org.jspecify.annotations.NullMarked;
