"""Training and measuring the grammars that write opinions."""

import random
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.table import Table

from bot.cli.options import AgendaPath, ArticleFiles, AsJson
from bot.cli.output import err, out, print_json, track, train_extra
from bot.errors import BotError

if TYPE_CHECKING:
    from bot.evaluation.grammars import Distance, Fluency, Mean
    from generation.grammar.comments import Sifted

train = typer.Typer()
evaluate = typer.Typer()

CommentFiles = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Comments: text, CSV, JSON or JSONL.")
]
FixedSeed = Annotated[int, typer.Option(help="Makes it repeatable.")]


@train.command("voice")
def train_voice(
    agenda_path: AgendaPath,
    files: CommentFiles,
    folder: Annotated[
        Path | None, typer.Option("--out", help="By default the agenda's `voice`, or my-voice.")
    ] = None,
) -> None:
    """Induce your own voice from comments that you have written on the agenda's topics."""
    from agendas.loading import load_agenda
    from generation.grammar import storage
    from generation.grammar.comments import OwnTopic, read_comments, sift_own
    from generation.grammar.induction import induce_voice
    from generation.grammar.parsing import Parser

    agenda = load_agenda(agenda_path)
    if not agenda.topics:
        raise BotError(f"{agenda_path} has no topics to have opinions on. Add `topics`.")
    folder = folder or agenda.voice or agenda_path.with_name("my-voice")
    topics = [OwnTopic(topic.name, topic.stance.sentiment) for topic in agenda.topics]
    comments = [comment for path in files for comment in read_comments(path)]
    with train_extra():
        parser = Parser(storage.load_trigrams(storage.BUNDLED).knows)
        sifted = sift_own(
            (comments[n] for n in track(range(len(comments)), "Reading")), topics, parser
        )
        _report_sifting(sifted)
        if not sifted.kept:
            raise BotError("No sentence could be used, so no voice was saved.")
        with err.status("Inducing the grammars"):
            induce_voice(sifted.kept, folder, base=storage.BUNDLED)
    out.print(f"Saved in {folder}.", soft_wrap=True)
    if not agenda.voice or agenda.voice.resolve() != folder.resolve():
        beside = folder.resolve().parent == agenda_path.resolve().parent
        named = folder.name if beside else folder.resolve()
        out.print(f"To use it, add this line to the agenda:  voice: {named}", soft_wrap=True)


@train.command("default-voice")
def train_default_voice(
    files: CommentFiles,
    folder: Annotated[Path, typer.Option("--out", help="Where to save it.")],
) -> None:
    """Rebuild the bundled voice from its model-written corpus and from open comments."""
    from generation.grammar.comments import open_reactions, read_comments
    from generation.grammar.corpus import read_corpus
    from generation.grammar.induction import induce_voice
    from generation.grammar.parsing import Parser

    written = list(read_corpus())
    found = list(open_reactions(comment for path in files for comment in read_comments(path)))
    lines = written + found
    with train_extra():
        parser = Parser(is_common=lambda word: True)  # neither source names anything
        parses = list(parser.parse(lines[n].text for n in track(range(len(lines)), "Parsing")))
        with err.status("Inducing the grammars"):
            induce_voice(zip(lines, parses, strict=True), folder)
    sources = f"{len(written):,} model-written lines and {len(found):,} open sentences"
    out.print(f"Saved a voice from {sources} in {folder}.", soft_wrap=True)


@train.command("critic")
def train_critic(
    folder: Annotated[Path, typer.Option("--out", help="Where to save it.")],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Rated opinions; the bundled ones by default.")
    ] = None,
    articles: ArticleFiles = None,
    seed: FixedSeed = 0,
) -> None:
    """Rebuild the bundled critic, which picks the opinion that suits a story."""
    from agendas.reading.training.examples import read_articles
    from generation.grammar.critic import save_critic

    with train_extra():
        from bot.rated_opinions import read_rated, read_sorted_topics
        from generation.grammar.critic_training import RATED, fit_critic

    paths = files or sorted(RATED.glob("*.jsonl.gz"))
    rated = read_rated(paths, read_articles(articles or []), track)
    path = save_critic(fit_critic(rated, read_sorted_topics(), seed, track), folder)
    ratings = sum(len(each.ratings) for each in rated)
    out.print(f"Saved a critic from {ratings:,} ratings in {path}.", soft_wrap=True)


@evaluate.command("grammars")
def evaluate_grammars(
    files: CommentFiles,
    treebank: Annotated[Path, typer.Option(help="The Stanford Sentiment Treebank's training set.")],
    sentences: Annotated[int, typer.Option(min=5, help="To generate with each grammar.")] = 5000,
    induce_from: Annotated[int, typer.Option(min=100, help="Sentences to parse.")] = 40_000,
    seed: FixedSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Reproduce the paper's Tables 2 and 4 with plain grammars induced from real comments."""
    from agendas.reading.topic_model import TopicModel
    from bot.evaluation import grammars
    from generation.grammar.parsing import Parser
    from generation.grammar.stories import STORIES
    from generation.grammar.treebank import TreebankSentiment
    from generation.grammar.trigrams import Trigrams

    rng = random.Random(seed)
    split = grammars.split_sentences(files, induce_from, sentences, rng)
    threads, parser = grammars.read_threads(files), Parser()
    with err.status("Fitting the sentiment and language models"):
        sentiment = TreebankSentiment.fit(treebank)
        trigrams = Trigrams.train(grammars.tokenised(split.language_model))
    parses = parser.parse(split.induction[n] for n in track(range(induce_from), "Annotating"))
    experiment = grammars.Experiment(parses, sentiment, trigrams, rng, track)
    rows = [experiment.fluency(name, sentences) for name in STORIES]
    rows.append(experiment.human_fluency(list(grammars.tokenised(split.human))))
    distances = experiment.relevance(threads, TopicModel.load(), sentences) if threads else {}
    if as_json:
        for row in rows:
            print_json({"table": 2, **asdict(row)})
        for name, distance in distances.items():
            print_json({"table": 4, "generator": name, **asdict(distance)})
    else:
        _report_tables(rows, distances)
    if not threads:
        err.print("Table 4 needs comments with the `title` of what they answer.")


@evaluate.command("voice")
def evaluate_voice(
    labels: Annotated[Path, typer.Argument(help="Labelled articles, as for `evaluate reading`.")],
    articles: Annotated[
        Path | None, typer.Option(help="Their texts; articles.jsonl.gz beside LABELS by default.")
    ] = None,
    folder: Annotated[Path | None, typer.Option("--voice", help="Bundled by default.")] = None,
    grammar: Annotated[str | None, typer.Option(help="base, lex or rr.")] = None,
    opinions: Annotated[int, typer.Option(min=1, help="For each test of variety.")] = 1000,
    seed: FixedSeed = 0,
    as_json: AsJson = False,
) -> None:
    """Measure a voice on labelled articles, from every stance, and measure its variety."""
    from bot.evaluation import opinions as measures
    from generation.grammar.voice import Voice

    rng, voice = random.Random(seed), Voice.load(folder, grammar)
    requests = measures.labelled_requests(labels, articles)
    with train_extra(), err.status(f"Writing and classifying {len(requests)} opinions"):
        figures = measures.on_articles(voice, requests, measures.sst2_classifier(), rng)
    cases = list(measures.variety_requests())
    steps = track(range(len(cases)), "Variety")
    varieties = [measures.variety(voice, cases[n], opinions, rng) for n in steps]
    if as_json:
        for record in ({"opinions": len(requests), **figures}, *map(asdict, varieties)):
            print_json(record)
        return
    table = Table(f"{len(requests)} opinions on articles", "", box=None)
    for name, value in figures.items():
        shown = f"{value:.1f}" if name.endswith("_ms") else f"{value:.1%}"
        table.add_row(name.replace("_", " "), shown)
    out.print(table, "")
    columns = "Stance", "Sentiment", "Distinct", "Main clauses", "Top opening", "New"
    table = Table("Story", *columns, box=None)
    for v in varieties:
        shares = f"{v.distinct:.1%}", str(v.main_clauses), f"{v.commonest_opening:.1%}"
        table.add_row(
            f"{v.topic} {v.event}", f"{v.stance:+}", f"{v.sentiment:+}", *shares, f"{v.new:.1%}"
        )
    out.print(table)


def _report_sifting(sifted: "Sifted") -> None:
    kept = [line.sentiment for line, _ in sifted.kept]
    total = len(kept) + sifted.dropped.total()
    out.print(
        f"Kept {len(kept):,} of {total:,} sentences in {sifted.comments:,} comments: "
        f"{kept.count(1):,} glad, {kept.count(-1):,} sorry, {kept.count(0):,} stating the stance.",
        soft_wrap=True,
    )
    table = Table("Left out", "Because it", "For example", box=None)
    for fault, count in sifted.dropped.most_common():
        table.add_row(f"{count:,}", fault, sifted.examples[fault][:100])
    if sifted.dropped:
        out.print(table)


def _report_tables(rows: "list[Fluency]", distances: "dict[str, Distance]") -> None:
    def mean(of: "Mean", digits: int) -> str:
        return f"{of.value:.{digits}f} ±{of.margin:.{digits}f}"

    columns = "Grammar", "LM score", "Per word", "Complete", "Sentiment", "Polarity", "Words"
    table = Table(*columns, title="Table 2", box=None)
    for row in rows:
        shares = row.complete, row.same_sentiment, row.same_polarity
        shown = ["" if share is None else f"{share:.1%}" for share in shares]
        scores = mean(row.score, 1), mean(row.score_per_word, 2)
        table.add_row(row.grammar, *scores, *shown, f"{row.length:.1f}")
    out.print(table)
    for row in rows:
        if row.example:
            out.print(f" {row.grammar}: {row.example}")
    if distances:
        table = Table("Generator", "To its document", "To another", title="Table 4", box=None)
        for name, distance in distances.items():
            table.add_row(name, mean(distance.to_its_document, 3), mean(distance.to_another, 3))
        out.print("", table)
