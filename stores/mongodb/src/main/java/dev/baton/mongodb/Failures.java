package dev.baton.mongodb;

import com.mongodb.MongoException;
import com.mongodb.MongoIncompatibleDriverException;
import com.mongodb.MongoSecurityException;
import com.mongodb.MongoSocketException;
import dev.baton.StoreException;
import dev.baton.StoreSetupException;
import dev.baton.StoreUnavailableException;
import dev.baton.support.Names;
import dev.baton.support.Redactor;

/** Turns the driver's exceptions into Baton's. */
final class Failures {
    static final int DUPLICATE_KEY = 11_000;

    private static final int UNAUTHORIZED = 13;
    private static final int AUTHENTICATION_FAILED = 18;

    private Failures() {}

    static StoreException explain(MongoException failure, Redactor redactor) {
        Throwable cause = redactor.redact(failure);
        String detail = Names.escape(String.valueOf(cause.getMessage()));
        // A login also fails with this exception when the connection breaks in the middle of it.
        boolean refusedLogin = failure instanceof MongoSecurityException
                && !(failure.getCause() instanceof MongoException inner
                        && (inner instanceof MongoSocketException || inner.getCode() != AUTHENTICATION_FAILED));
        if (refusedLogin) {
            return new StoreSetupException(
                    "MongoDB refused the login. Check the user, the password and the option authSource. " + detail,
                    cause);
        }
        if (failure.getCode() == UNAUTHORIZED) {
            return new StoreSetupException(
                    "MongoDB refused a command. Log in as a user with the actions find, insert, update and createIndex"
                            + " on the collection " + MongoRecords.COLLECTION + ". " + detail,
                    cause);
        }
        if (failure instanceof MongoIncompatibleDriverException) {
            return new StoreSetupException(
                    "The MongoDB driver does not support this server. Upgrade one of them. " + detail, cause);
        }
        return new StoreUnavailableException("MongoDB is unavailable: " + detail, cause);
    }
}
