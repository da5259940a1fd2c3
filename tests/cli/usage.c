#include <criterion/criterion.h>
#include <unistd.h>

Test(cli_usage, the_program_is_built)
{
    cr_assert_eq(access(PROGRAM_PATH, X_OK), 0);
}
