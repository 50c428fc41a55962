/** Stock, orders and ledger, in SQL or in Redis. */
@NullMarked
package dev.baton.shop.inventory;

import org.jspecify.annotations.NullMarked;
