package dev.baton.support.records;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * A sorted map whose changes return a new map that shares most of its nodes with the old one. It is a treap: nodes are
 * ordered by key from left to right, and by a hash of the key from top to bottom, which keeps the depth logarithmic.
 */
final class ImmutableTree<K extends Comparable<K>, V> {
    private record Node<K, V>(
            K key,
            V value,
            long rank,
            @Nullable Node<K, V> left,
            @Nullable Node<K, V> right) {
        Node<K, V> with(@Nullable Node<K, V> newLeft, @Nullable Node<K, V> newRight) {
            return new Node<>(key, value, rank, newLeft, newRight);
        }
    }

    private final @Nullable Node<K, V> root;

    ImmutableTree() {
        this(null);
    }

    private ImmutableTree(@Nullable Node<K, V> root) {
        this.root = root;
    }

    @Nullable
    V get(K key) {
        Node<K, V> node = ceilingNode(key);
        return node != null && node.key.compareTo(key) == 0 ? node.value : null;
    }

    /** Returns the value of the least key that is not below this one. */
    @Nullable
    V ceiling(K key) {
        Node<K, V> node = ceilingNode(key);
        return node == null ? null : node.value;
    }

    ImmutableTree<K, V> put(K key, V value) {
        return new ImmutableTree<>(insert(root, key, value));
    }

    ImmutableTree<K, V> remove(K key) {
        return new ImmutableTree<>(delete(root, key));
    }

    /** Returns the values in the order of their keys. */
    List<V> values() {
        List<V> values = new ArrayList<>();
        collect(root, values);
        return values;
    }

    private @Nullable Node<K, V> ceilingNode(K key) {
        Node<K, V> best = null;
        Node<K, V> node = root;
        while (node != null) {
            if (node.key.compareTo(key) >= 0) {
                best = node;
                node = node.left;
            } else {
                node = node.right;
            }
        }
        return best;
    }

    private Node<K, V> insert(@Nullable Node<K, V> node, K key, V value) {
        if (node == null) {
            return new Node<>(key, value, rankOf(key), null, null);
        }
        int order = key.compareTo(node.key);
        if (order < 0) {
            Node<K, V> left = insert(node.left, key, value);
            return left.rank > node.rank
                    ? left.with(left.left, node.with(left.right, node.right))
                    : node.with(left, node.right);
        }
        if (order > 0) {
            Node<K, V> right = insert(node.right, key, value);
            return right.rank > node.rank
                    ? right.with(node.with(node.left, right.left), right.right)
                    : node.with(node.left, right);
        }
        return new Node<>(key, value, node.rank, node.left, node.right);
    }

    private @Nullable Node<K, V> delete(@Nullable Node<K, V> node, K key) {
        if (node == null) {
            return null;
        }
        int order = key.compareTo(node.key);
        if (order == 0) {
            return join(node.left, node.right);
        }
        return order < 0
                ? node.with(delete(node.left, key), node.right)
                : node.with(node.left, delete(node.right, key));
    }

    private @Nullable Node<K, V> join(@Nullable Node<K, V> low, @Nullable Node<K, V> high) {
        if (low == null || high == null) {
            return low == null ? high : low;
        }
        return low.rank > high.rank
                ? low.with(low.left, join(low.right, high))
                : high.with(join(low, high.left), high.right);
    }

    private void collect(@Nullable Node<K, V> node, List<V> values) {
        if (node != null) {
            collect(node.left, values);
            values.add(node.value);
            collect(node.right, values);
        }
    }

    /** Scatters the hash codes, because those of consecutive keys would make the tree a list. */
    private static long rankOf(Object key) {
        return new SplittableRandom(key.hashCode()).nextLong();
    }
}
