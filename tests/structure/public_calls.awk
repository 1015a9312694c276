# Turns each declaration in the public headers into a line for test_null_arguments.c:
# CALL(name, how many parameters, (their names), a POINTER or a NUMBER statement for each)
/^ESF_API / { declaration = "" ; open = 1 }
open { declaration = declaration " " $0 }
open && /;/ {
    open = 0
    name = parameters = declaration
    sub(/\(.*/, "", name)
    sub(/.*[ *]/, "", name)
    sub(/^[^(]*\(/, "", parameters)
    sub(/\).*/, "", parameters)
    if (parameters !~ /[*[]/)
        next
    count = split(parameters, each, ",")
    names = statements = ""
    for (i = 1; i <= count; i++) {
        if (sub(/\[.*/, "", each[i]))
            sub(/[a-z_0-9]*$/, "*&", each[i])
        word = each[i]
        sub(/.*[ *]/, "", word)
        names = names (i > 1 ? ", " : "") word
        statements = statements " " (each[i] ~ /\*/ ? "POINTER" : "NUMBER") "(" each[i] ", " word ")"
    }
    printf "CALL(%s, %d, (%s),%s)\n", name, count, names, statements
}
