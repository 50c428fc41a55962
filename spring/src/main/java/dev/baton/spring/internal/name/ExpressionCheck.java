package dev.baton.spring.internal.name;

import static org.springframework.util.Assert.isTrue;

import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.Assign;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.ast.VariableReference;

/**
 * Finds the mistakes that SpEL accepts in silence, and that would give a wrong name: an unknown variable is null, and a
 * variable inside quotes is plain text. It also explains the most common error, which is text without quotes. An unknown
 * property, method or bean needs no check here, because SpEL fails the call.
 *
 * @param variables the names of the method's parameters
 */
record ExpressionCheck(Set<String> variables) {
    static final String QUOTE_TEXT = "Put fixed text in single quotes and # before a parameter, as in 'stock:' + #code";
    private static final Pattern VARIABLE_OR_TEMPLATE = Pattern.compile("#(\\w+)|[#$]\\{");

    /** @throws IllegalArgumentException if the expression has such a mistake */
    void check(SpelNode expression) {
        check(expression, false, false);
    }

    /**
     * @param hasTarget whether there is an object whose property or method this node can be
     * @param inElement whether this node is inside a projection or selection, where the element is such an object
     */
    private void check(SpelNode node, boolean hasTarget, boolean inElement) {
        isTrue(!(node instanceof Assign), () -> "the assignment " + node.toStringAST() + " is not allowed");
        if (node instanceof VariableReference) {
            checkVariable(node.toStringAST().substring(1), inElement);
        } else if (node instanceof StringLiteral) {
            checkText(node.toStringAST());
        } else if (node instanceof PropertyOrFieldReference || node instanceof MethodReference) {
            isTrue(hasTarget || inElement, () -> node.toStringAST() + " refers to nothing. " + QUOTE_TEXT);
        }
        for (int i = 0; i < node.getChildCount(); i++) {
            // In map[key], a bare word is the key itself.
            boolean childHasTarget = (node instanceof CompoundExpression && i > 0) || node instanceof Indexer;
            check(
                    node.getChild(i),
                    childHasTarget,
                    inElement || node instanceof Projection || node instanceof Selection);
        }
    }

    private void checkText(String literal) {
        Matcher inside = VARIABLE_OR_TEMPLATE.matcher(literal);
        while (inside.find()) {
            isTrue(
                    inside.group(1) != null && !variables.contains(inside.group(1)),
                    "nothing is filled in inside the quotes of " + literal + ". " + QUOTE_TEXT);
        }
    }

    private void checkVariable(String name, boolean inElement) {
        if (variables.contains(name) || (inElement && name.equals("this"))) {
            return;
        }
        String named = variables.stream()
                .filter(variable -> !variable.matches("[pa]\\d+"))
                .sorted()
                .collect(Collectors.joining(", #"));
        String help = named.isEmpty()
                ? "Without javac's -parameters flag, parameters are known only as #p0, #p1 and so on"
                : "The method has #" + named;
        throw new IllegalArgumentException(
                "#" + name + " is not a parameter. " + (variables.isEmpty() ? "The method has none" : help));
    }
}
