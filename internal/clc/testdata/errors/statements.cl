kernel void jumps(global int *p, float x, int4 v) {
    break; // error: not within a loop or a switch
    switch (p[0]) { continue; } // error: not within a loop
    case 1: ; // error: not within a switch
    switch (x) {} // error: needs an integer
    switch (p[0]) {
    case 1:
    case 3 - 2: // error: duplicate case 1
    case p[1]: // error: must be an integer constant
    default:
    default: // error: already has a default
        break;
    }
    goto nowhere; // error: no label 'nowhere'
twice:
twice: ; // error: already defined
    goto inside; // error: cannot enter a statement expression
    p[0] = ({ inside: ; 1; });
    if (v) {} // error: use any\(\) or all\(\)
    if (p[0] = 1) {} // warning: an assignment is used as a condition
    if ((p[0] = 1)) {}
    p[0] == 1; // warning: did you mean '='
    for (int i = 0; i < 2; i++) {}
    p[i] = 0; // error: 'i' is not declared
}
