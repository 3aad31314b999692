import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy, SetMetadata, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { HostProjection } from '@metaledger/ledger';
import { MetaledgerService } from '../metaledger.service';

const PROJECTION = 'metaledger:projection';

/** Marks a provider of the host that Metaledger feeds with every commit. */
export const MetaledgerProjection =
  () =>
  (target: Type<HostProjection>): void => {
    Injectable()(target);
    SetMetadata(PROJECTION, true)(target);
  };

/** Starts the host's projections once all of its providers are set up. */
@Injectable()
export class ProjectionFinder implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly discovery: DiscoveryService,
    private readonly metaledger: MetaledgerService,
  ) {}

  onApplicationBootstrap(): void {
    const found = new Set<HostProjection>();
    for (const provider of this.discovery.getProviders()) {
      const { instance } = provider as { instance?: Partial<HostProjection> | null };
      if (!instance?.constructor || !Reflect.hasMetadata(PROJECTION, instance.constructor)) continue;
      if (!provider.isDependencyTreeStatic() || provider.isTransient)
        throw new Error(`The projection ${instance.constructor.name} must be a singleton.`);
      found.add(instance as HostProjection);
    }
    for (const projection of found) this.metaledger.projections.add(projection);
  }

  /** Their own stores are about to close. */
  onModuleDestroy(): Promise<void> {
    return this.metaledger.projections.close();
  }
}
