/** Locks in MongoDB, and a fence for documents. See {@link dev.baton.mongodb.MongoStores}. */
@NullMarked
package dev.baton.mongodb;

import org.jspecify.annotations.NullMarked;
