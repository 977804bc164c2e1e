from referee.rules.messages.reasons import explain_wait

__all__ = ["explain_wait"]
