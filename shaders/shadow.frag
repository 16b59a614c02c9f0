// The shadow pass writes only depth.
void main() {}
