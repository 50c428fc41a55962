package dev.baton.spring.internal.name;

import java.util.Objects;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.expression.TypedValue;
import org.springframework.expression.spel.ExpressionState;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpPlus;
import org.springframework.expression.spel.ast.SpelNodeImpl;

/**
 * Closes the two ways in which SpEL writes "null" into a name: concatenation, and a call such as {@code format}. SpEL
 * has no setting for that, so these nodes are put around each operand and argument.
 */
final class CheckedPart extends SpelNodeImpl {
    private final boolean operand;

    private CheckedPart(SpelNodeImpl part, boolean operand) {
        super(part.getStartPosition(), part.getEndPosition(), part);
        this.operand = operand;
    }

    static void insertBelow(SpelNode node) {
        var parts = (SpelNodeImpl[]) Objects.requireNonNull(new DirectFieldAccessor(node).getPropertyValue("children"));
        for (int i = 0; i < parts.length; i++) {
            insertBelow(parts[i]);
            if (node instanceof OpPlus || node instanceof MethodReference) {
                parts[i] = new CheckedPart(parts[i], node instanceof OpPlus);
            }
        }
    }

    @Override
    public TypedValue getValueInternal(ExpressionState state) {
        TypedValue part = children[0].getValueInternal(state);
        Object value = part.getValue();
        if (value == null) {
            throw NameText.nullPart();
        }
        return !operand || value instanceof String || value instanceof Number
                ? part
                : new TypedValue(NameText.of(value));
    }

    @Override
    public String toStringAST() {
        return children[0].toStringAST();
    }
}
