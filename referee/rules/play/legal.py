from referee.rules.play.decide import legal_moves

__all__ = ["legal_moves"]
