package dev.baton.spring.autoconfigure;

import dev.baton.Baton;
import dev.baton.inspect.Inspector;
import dev.baton.inspect.NameInfo;
import dev.baton.spring.autoconfigure.Views.JobView;
import dev.baton.spring.autoconfigure.Views.LatchView;
import dev.baton.spring.autoconfigure.Views.Listing;
import dev.baton.spring.autoconfigure.Views.LockView;
import dev.baton.support.Names;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.lang.Nullable;

/** Shows who holds and who waits, in all processes. It has no operation that changes anything. */
@Endpoint(id = "baton")
@SuppressWarnings("deprecation") // Boot 3.5 knows an optional parameter only by Spring's own Nullable.
public class BatonEndpoint {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;

    private final Baton baton;

    BatonEndpoint(Baton baton) {
        this.baton = baton;
    }

    /**
     * Lists locks, latches and jobs.
     *
     * @param name shows only this name; it is not part of the path, because a name may have any character
     * @param prefix shows only the names that start with this text
     * @param limit the greatest number of entries in each list
     */
    @ReadOperation
    public Listing read(@Nullable String name, @Nullable String prefix, @Nullable Integer limit) {
        int most = limit == null ? DEFAULT_LIMIT : limit;
        try (Inspector inspector = baton.inspector()) {
            if (most < 1 || most > MAX_LIMIT) {
                throw new IllegalArgumentException("The limit must be from 1 to " + MAX_LIMIT);
            }
            if (name != null && prefix != null) {
                throw new IllegalArgumentException("Give a name or a prefix, not both");
            }
            return name != null ? one(inspector, name) : several(inspector, prefix == null ? "" : prefix, most);
        } catch (IllegalArgumentException problem) {
            String message = String.valueOf(problem.getMessage());
            throw new InvalidEndpointRequestException(message, message, problem);
        }
    }

    private static Listing one(Inspector inspector, String name) {
        NameInfo info = inspector.show(Names.check(name));
        return new Listing(
                List.of(LockView.of(info.lock())),
                info.latch().map(LatchView::of).stream().toList(),
                info.lastRun().map(run -> JobView.of(name, run)).stream().toList(),
                false);
    }

    private static Listing several(Inspector inspector, String prefix, int most) {
        List<LockView> locks = first(most + 1, inspector.locks(prefix).map(LockView::of));
        List<LatchView> latches = first(most + 1, inspector.latches(prefix).map(LatchView::of));
        List<JobView> jobs = first(most + 1, inspector.jobs(prefix).map(JobView::of));
        return new Listing(
                first(most, locks.stream()),
                first(most, latches.stream()),
                first(most, jobs.stream()),
                locks.size() > most || latches.size() > most || jobs.size() > most);
    }

    private static <T> List<T> first(int count, Stream<T> entries) {
        try (entries) {
            return entries.limit(count).toList();
        }
    }
}
