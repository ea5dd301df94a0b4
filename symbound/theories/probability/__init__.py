"""Laws, samples and expectations."""
