package dev.baton.internal.claims;

import java.util.AbstractSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/** A set in order of insertion that is small while it has at most one element, as most sets of waiters and holds do. */
final class OrderedSet<T> extends AbstractSet<T> {
    private Set<T> elements = Collections.emptySet();

    T first() {
        return iterator().next();
    }

    @Override
    public boolean add(T element) {
        if (elements.isEmpty()) {
            elements = Collections.singleton(element);
            return true;
        }
        if (!(elements instanceof LinkedHashSet)) {
            elements = new LinkedHashSet<>(elements);
        }
        return elements.add(element);
    }

    @Override
    public boolean remove(Object element) {
        if (size() == 1 && contains(element)) {
            clear();
            return true;
        }
        return size() > 1 && elements.remove(element);
    }

    @Override
    public void clear() {
        elements = Collections.emptySet();
    }

    @Override
    public boolean contains(Object element) {
        return elements.contains(element);
    }

    @Override
    public Iterator<T> iterator() {
        return elements.iterator();
    }

    @Override
    public int size() {
        return elements.size();
    }
}
