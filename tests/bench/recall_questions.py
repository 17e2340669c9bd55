"""Developers' questions for the recall benchmark. A model wrote and labelled them.

Each line is a question and the start of the file name that answers it. With no name, the
workspace has no answer.
"""

_EXAMPLE = """
why did we pick postgres over mongo? | 0001
Why aren't we on MySQL or MongoDB? | 0001
which database do we use | 0001
I'm about to add parallel request handling, anything I should know? | pool-deadlock
parallel request handling | pool-deadlock
I'm writing a job that runs queries concurrently, each on a pooled connection | pool-deadlock
Task: add a discount feature that divides the order amount among its items | whole-cents
Please make the payment call retry five times when the gateway is slow | double-charge
why did the shop freeze during the sale? | pool-deadlock
is it safe to call Pool.acquire twice in one handler? | pool-deadlock
checkout is hanging, what do I do? | runbook
how do I refund a customer who was charged twice? | runbook
I need to change the retry logic in chargeCard | double-charge
what happens when the 支付网关 times out? | double-charge
why do we need idempotency keys? | double-charge
can I use floats for prices? | whole-cents
how should money be represented? | whole-cents
how do I split an amount between several people? | whole-cents
what is Nightowl? | alias-nightowl
when does the settlement worker run? | alias-nightowl
Nightowl totals don't match the statement | runbook
which timezone does settlement use? | settlement-cut-off
why did we stop using Redis? | 0003
how do we prevent selling the last copy twice? | 0003
how does stock locking work? | 0003
what did we decide in June 2026? | 0003
what are our conventions? | whole-cents
how do we deploy to Kubernetes? |
why did we choose React for the front end? |
what is the password reset flow? |
how are search results ranked in the shop? |
who is on call this weekend? |
how do we send order confirmation emails? |
what is our policy on code review? |
how do I configure the CDN cache for book covers? |
why is the login page slow? |
which payment methods do customers in Japan like? |
what time is the team meeting? |
how do we back up the database to S3? |
"""

_TIL = """
where does my Mac save screenshots and can I change it? | default-screenshot-location
how do I make random() repeatable in Postgres? | set-a-seed-for-the-random
my RSpec test fails because datetimes differ by microseconds | comparing-datetimes-down
how do I get the Verified badge on my GitHub commits? | set-up-gpg-signing-key
Prisma model should map to a differently named table | override-table-name-for-prisma
rotate an image with CSS | change-the-orientation-of-an-image
how to sum a boolean column in SQL | count-the-number-of-trues
how many matches did grep find? | count-the-number-of-matches-in-a-grep
remove falsy entries from a JavaScript array | filter-by-truthy-values
how do I move my server to a newer Ubuntu release? | upgrading-ubuntu
freeze the clock in Python tests | control-passing-of-time-in-tests
vim substitution that only hits the exact word | match-the-beginning-and-end-of-words
what does divmod do? | get-quotient-and-remainder
can jj and git share one working directory? | colocate-jj-and-git
which weekday is a given date in PostgreSQL? | day-of-week
Homebrew is eating my disk space | clean-up-your-brew
how do I write a string over several lines in Ruby? | define-multiline-strings
how many lines has my branch added and removed? | show-summary-stats-for-current-branch
which pull requests are waiting for me to review? | list-prs-awaiting-your-review
I gave my git branch the wrong name | renaming-a-branch
see which containers are running | list-running-docker-containers
split a string on whitespace in Go | parse-a-string-into-individual-fields
force callers to pass keyword arguments in Python | strictly-separate-positional
content is hidden behind the iPhone notch | avoid-the-notch
how do I bypass the pre-commit hook? | skip-git-hooks
stop Inngest from retrying a failed function | exit-function-early-without-retries
does ripgrep support lookbehind? | use-negative-lookbehind
what if a Rails migration can't be rolled back? | mark-a-migration-as-irreversible
validate the fields of a dataclass after construction | use-post-init-for-dataclass
I'm tired of typing the long ssh command for staging | shorten-ssh-commands
where are my gems installed? | get-info-about-your-ruby-gems
make an existing column NOT NULL in a Rails migration | change-the-nullability-of-a-column
back up a remote MongoDB to my laptop | dump-a-remote-database
check the HTTP status in a Capybara test | capybara-page-status-code
go to the closing bracket in vim | jump-to-matching-pair
how do I scale a Kafka consumer group? |
why did we choose Terraform over Pulumi? |
configure a Kubernetes ingress with TLS |
what is the borrow checker complaining about in my Rust code? |
train a PyTorch model on two GPUs |
how do I animate a list in SwiftUI? |
what is our incident escalation policy? |
who owns the billing service? |
how do I set up Grafana alerts for disk usage? |
tune the Elasticsearch shard size |
why was the Android release delayed? |
how do I write a Bazel rule for protobuf? |
what did the customer say about the invoice export? |
rotate the Vault unseal keys |
how do I debug a segfault in C++ with gdb? |
what is the holiday policy for contractors? |
deploy a Django app to Azure |
fix the flaky Jenkins pipeline for the mobile app |
how do we calculate sales tax for Canadian orders? |
which Unity shader do we use for water? |
"""


def _rows(table):
    return [[part.strip() for part in line.split("|")] for line in table.strip().splitlines()]


EXAMPLE, TIL = _rows(_EXAMPLE), _rows(_TIL)
