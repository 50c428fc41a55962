package dev.baton.examples.mybatis;

import dev.baton.LimitExceededException;
import dev.baton.LockLostException;
import dev.baton.LockTimeoutException;
import dev.baton.StoreUnavailableException;
import dev.baton.spring.CooldownActiveException;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Turns Baton's exceptions into HTTP answers. Their messages are for the log, and not for customers. */
@RestControllerAdvice
public class LockProblems {
    @ExceptionHandler(LockTimeoutException.class)
    ProblemDetail busy() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "Too many requests want this item. Try again.");
    }

    @ExceptionHandler(CooldownActiveException.class)
    ProblemDetail repeated() {
        return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "This request has already been sent.");
    }

    @ExceptionHandler({StoreUnavailableException.class, LockLostException.class, LimitExceededException.class})
    ProblemDetail unavailable(RuntimeException cause) {
        LoggerFactory.getLogger(LockProblems.class).warn("Answering 503: {}", cause.getMessage());
        return ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, "Try again in a few seconds.");
    }
}
