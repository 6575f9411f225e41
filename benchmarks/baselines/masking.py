"""Presidio with spaCy's Italian model, set to Italian numbers and to the kinds that we mask."""

from collections.abc import Iterator, Sequence

from corpus.masking import Span, rules

MODEL = "it_core_news_md"
_PLACEHOLDERS = {
    "PERSON": rules.NAME,
    "EMAIL_ADDRESS": rules.EMAIL,
    "PHONE_NUMBER": rules.PHONE,
    "URL": rules.URL,
    "IBAN_CODE": rules.IBAN,
    "CREDIT_CARD": rules.IBAN,
    "IT_FISCAL_CODE": rules.FISCAL_CODE,
}


class Presidio:
    def __init__(self) -> None:
        import spacy
        import tldextract
        from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
        from presidio_analyzer.nlp_engine import SpacyNlpEngine
        from presidio_analyzer.predefined_recognizers import CreditCardRecognizer, PhoneRecognizer

        # Left to themselves, they would download the model and a list of domains.
        if not spacy.util.is_package(MODEL):
            raise RuntimeError(f"Install spaCy's model first: python -m spacy download {MODEL}")
        tldextract.tldextract.TLD_EXTRACTOR = tldextract.TLDExtract(None, suffix_list_urls=())

        language = SpacyNlpEngine(models=[{"lang_code": "it", "model_name": MODEL}])
        analyzer = AnalyzerEngine(nlp_engine=language, supported_languages=["it"])
        analyzer.registry.remove_recognizer("PhoneRecognizer")
        phones = PhoneRecognizer(supported_language="it", supported_regions=("IT", "US", "GB"))
        analyzer.registry.add_recognizer(phones)
        analyzer.registry.add_recognizer(CreditCardRecognizer(supported_language="it"))
        self._analyzer = BatchAnalyzerEngine(analyzer)

    def spans(self, texts: Sequence[str]) -> Iterator[list[Span]]:
        for results in self._analyzer.analyze_iterator(
            list(texts), "it", batch_size=64, entities=list(_PLACEHOLDERS)
        ):
            yield [Span(r.start, r.end, _PLACEHOLDERS[r.entity_type]) for r in results]
