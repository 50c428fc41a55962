package dev.baton.spring.internal.database;

import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityNotFoundException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.hibernate.FlushMode;
import org.hibernate.Session;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.persister.entity.EntityPersister;

/**
 * Brings the entities of a session up to date. They stay the same objects and stay managed. Clearing the session would be
 * simpler, but the application's later changes to them would then be lost.
 *
 * @param session for Hibernate's API
 * @param internals the same object, for Hibernate's SPI
 */
record HibernateSession(Session session, SessionImplementor internals) {
    /** Each entity costs a query while the lock is held. */
    private static final int MAX_ENTITIES = 1000;

    static Optional<HibernateSession> of(EntityManager manager) {
        return manager.isOpen() && manager.getDelegate() instanceof SessionImplementor session
                ? Optional.of(new HibernateSession(session, session))
                : Optional.empty();
    }

    boolean hasEntities() {
        return session.getStatistics().getEntityCount() > 0;
    }

    /** Returns why the entities cannot be brought up to date, if they cannot. */
    Optional<String> refresh(boolean mayFlush) {
        if (!hasEntities()) {
            return Optional.empty();
        }
        if (session.getStatistics().getEntityCount() > MAX_ENTITIES) {
            return Optional.of("it has more than " + MAX_ENTITIES + " entities, which are too many to read again");
        }
        if (!session.isJoinedToTransaction() && session.doReturningWork(Database::mayReadOldSnapshot)) {
            return Optional.of("its connection is not in auto-commit mode, and still reads from an old snapshot");
        }
        if (session.isDirty() || entities().stream().anyMatch(entity -> !isStored(entity.getValue()))) {
            if (!mayFlush || session.getHibernateFlushMode() == FlushMode.MANUAL) {
                return Optional.of("it has changes that are not saved, and reading the entities again would drop them");
            }
            for (Map.Entry<Object, EntityEntry> entity : entities()) {
                if (wouldOverwrite(entity.getKey(), entity.getValue())) {
                    return Optional.of("it has changed a " + name(entity.getValue())
                            + " whose row someone else has changed since it was loaded");
                }
            }
            session.flush();
        }
        for (Map.Entry<Object, EntityEntry> entity : entities()) {
            try {
                if (session.contains(entity.getKey())) {
                    session.refresh(entity.getKey());
                }
            } catch (EntityNotFoundException deleted) {
                return Optional.of("it has a " + name(entity.getValue()) + " whose row someone else has deleted");
            }
        }
        return Optional.empty();
    }

    private List<Map.Entry<Object, EntityEntry>> entities() {
        return Arrays.stream(internals.getPersistenceContext().reentrantSafeEntityEntries())
                .map(entity -> Map.entry(entity.getKey(), entity.getValue()))
                .toList();
    }

    private static boolean isStored(EntityEntry entry) {
        return entry.isExistsInDatabase()
                && (entry.getStatus() == Status.MANAGED || entry.getStatus() == Status.READ_ONLY);
    }

    /** Tells whether a flush would write this entity over a row that differs from the one that it was loaded from. */
    private boolean wouldOverwrite(Object entity, EntityEntry entry) {
        EntityPersister persister = entry.getPersister();
        Object[] loaded = entry.getLoadedState();
        if (loaded == null || !entry.isExistsInDatabase()) {
            return false;
        }
        if (entry.getStatus() == Status.MANAGED
                && persister.findDirty(persister.getValues(entity), loaded, entity, internals) == null) {
            return false;
        }
        Object[] current = persister.getDatabaseSnapshot(entry.getId(), internals);
        return current == null || persister.findModified(current, loaded, entity, internals) != null;
    }

    private static String name(EntityEntry entry) {
        return entry.getPersister().getEntityName();
    }
}
